"""Writing results to files."""

import os


def replace_file(path: str, data: bytes) -> None:
    """Give a file new content all at once, so that a failure leaves the old content whole."""
    target = os.path.realpath(path)
    draft = f"{target}.{os.getpid()}.tmp"
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            # A device or a pipe, such as /dev/stdout, cannot be replaced.
            with open(path, "wb") as stream:
                stream.write(data)
            return
        with open(draft, "xb") as stream:
            stream.write(data)
        if os.path.lexists(target):
            os.chmod(draft, os.stat(target).st_mode)
        os.replace(draft, target)
    except OSError as failure:
        raise OSError(failure.errno, failure.strerror, path) from None
    finally:
        if os.path.exists(draft):
            os.unlink(draft)
