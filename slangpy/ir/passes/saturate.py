"""Folds a saturation into the instruction before it.

    %1 = multiply a.xy, b.xy
    %2 = saturate %1.xy            =>    %2 = multiply.sat a.xy, b.xy

The saturation takes over the work, so its users need no change. If the first node has other
users it stays, and the count of instructions is the same; so this is done only where it has none.
"""

from slangpy.ir.nodes import MARKS, Module, Node, Op, has_one_source, operand_of
from slangpy.tree.primitives import SATURATE


def fold_saturation(module: Module) -> None:
    for block in module.blocks():
        for node in block.nodes:
            if node.primitive is SATURATE:
                _fold(node)


def _fold(node: Node) -> None:
    lanes = node.operands[0]
    source = lanes[0].plain.node
    if source.op is not Op.COMPUTE or source.block is not node.block or source.saturate:
        return
    if lanes[0].key & MARKS or not has_one_source(lanes):
        return
    if sum([lane.uses for lane in source.lanes]) != len(lanes):
        return
    node.primitive = source.primitive
    node.sampler = source.sampler
    node.saturate = True
    if source.is_componentwise():
        node.operands = [operand_of(lanes, number) for number in range(len(source.operands))]
    else:
        node.operands = source.operands
        for lane, original in zip(node.lanes, lanes, strict=True):
            lane.index = original.index
