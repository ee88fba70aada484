"""Random expressions with side effects, combined only where GLSL defines their order."""

from collections.abc import Callable

from tools.random_programs.datatypes import BOOL, FLOAT, INT, Type, vector
from tools.random_programs.expressions import FOLDED, STORED, Expressions, Function, Variable
from tools.random_programs.nodes import Node, joined


class Effects(Expressions):
    def writable(self, type: Type) -> list[Variable]:
        return [v for v in self.variables if v.writable and v.type.leads_to(type, True)]

    def place(self, variable: Variable, type: Type, depth: int = 1) -> Node:
        """An l-value that names the same place before and after it is written."""
        with self.blind_to(variable):
            path = self.path(variable.type, type, depth, writing=True)
        return Node(variable.name + "$", path, type=type, bound=STORED)

    def part_type(self) -> Type:
        """The type of some part of a variable that can be written."""
        type = self.random.choice([v for v in self.variables if v.writable]).type
        while not type.is_plain and self.chance(0.8):
            type = self.random.choice(type.members())[1]
        if type.is_plain and self.chance(0.5):
            return vector(type.base, self.random.randint(1, type.size))
        return type

    def effect(self, type: Type, depth: int) -> Node:
        can_write = bool(self.writable(type))
        nests = depth > 0
        build: Callable[[Type, int], Node] = self.pick(
            (0.1, self.value),
            (3 * can_write, self.assignment),
            (3 * (can_write and type.is_numeric), self.update),
            (4, self._call_for),
            (nests, self._sequence),
            (2 * (nests and bool(type.base)), self._choice),
            (8 * (nests and type == BOOL), self._short_circuit),
            (6 * (type == BOOL), self._test),
        )
        return build(type, depth - 1)

    def condition(self) -> Node:
        return self.effect(BOOL, 2) if self.chance(0.2) else self.value(BOOL, 2)

    def assignment(self, type: Type, depth: int) -> Node:
        variable = self.random.choice(self.writable(type))
        if depth > 0 and self.chance(0.25):
            with self.scope():
                # Leave the order of the two sides no part to play.
                self.variables[self.variables.index(variable)] = variable._replace(writable=False)
                value = self.fit(self.effect(type, depth), STORED)
            target = self.place(variable, type, -1)
        else:
            target, value = self.place(variable, type), self.value(type, depth + 1, STORED)
        return self.make(type, value.bound, "($ = $)", target, value)

    def update(self, type: Type, depth: int) -> Node:
        """++, -- or a compound assignment, after making room for the result."""
        target = self.place(self.random.choice(self.writable(type)), type)
        operand = type if type.is_plain and self.chance(0.6) else vector(type.base, 1)
        if self.chance(0.35):
            change = Node(self.random.choice(("$++", "$--", "++$", "--$")), target)
        elif type.base == "int" and self.chance(0.2):
            change = Node("$ /= $ * 2 + 1", target, self.value(operand, depth, 1000))
        elif self.chance(0.25):
            factor = self.value(operand, depth)
            change = Node("$ *= $", target, self._at_most_five(factor))
        else:
            term = self.value(operand, depth + 1, STORED - FOLDED)
            change = Node(self.random.choice(("$ += $", "$ -= $")), target, term)
        folded = Node("$", self.fit(target, FOLDED))
        return self.make(type, STORED, "($ = $, $)", target, folded, change)

    def _at_most_five(self, value: Node) -> Node:
        floats = vector("float", value.type.size).name
        return Node(f"{value.type.name}(mod({floats}($), 8.0) - 3.0)", value)

    def call(self, function: Function) -> Node | None:
        """None if there are not enough variables for the function to write to."""
        arguments: list[Node] = []
        written: list[Variable] = []
        for qualifier, type in function.parameters:
            if "out" not in qualifier:
                arguments.append(self.value(type, 1, STORED))
                continue
            # The order in which results are copied out is undefined, so they must not overlap.
            free = [variable for variable in self.writable(type) if variable not in written]
            if not free:
                return None
            written.append(self.random.choice(free))
            arguments.append(self.place(written[-1], type))
        self.cost += function.cost * self.repeats
        text = f"{function.name}($)"
        return Node(text, joined(arguments, ", "), type=function.result, bound=STORED)

    def _call_for(self, type: Type, depth: int) -> Node:
        callees = [f for f in self.functions if self.affordable(f) and not f.is_pure]
        callees = [f for f in callees if f.result.leads_to(type, False)]
        call = self.call(self.random.choice(callees)) if callees else None
        if call is not None:
            return self.make(type, STORED, "$$", call, self.path(call.type, type, -1))
        return self.assignment(type, depth) if self.writable(type) else self.value(type, depth)

    def _sequence(self, type: Type, depth: int) -> Node:
        if not type.base:
            return self._call_for(type, depth)
        first, second = self.effect(self.plain_type(), depth), self.value(type, depth)
        return self.make(type, second.bound, "($, $)", first, second)

    def _choice(self, type: Type, depth: int) -> Node:
        yes, no = self.effect(type, depth), self.effect(type, depth)
        bound = max(yes.bound, no.bound)
        return self.make(type, bound, "($ ? $ : $)", self.effect(BOOL, depth), yes, no)

    def _short_circuit(self, type: Type, depth: int) -> Node:
        first = self.effect(BOOL, depth) if self.chance(0.4) else self.value(BOOL, 1)
        template = self.random.choice(("($ && $)", "($ || $)"))
        return self.make(BOOL, 1, template, first, self.effect(BOOL, depth))

    def _test(self, type: Type, depth: int) -> Node:
        number = self.effect(self.random.choice((FLOAT, INT)), depth)
        template = f"($ {self.random.choice(('<', '>', '!=', '>='))} $)"
        return self.make(BOOL, 1, template, number, self.literal(number.type))
