import argparse
import sys

from .catalogues import catalogue_paths, compile_all, read, update
from .checking import faults
from .extracting import wanted

parser = argparse.ArgumentParser(prog="python -m translations")
parser.add_argument("command", choices=["update", "check", "compile"])
command = parser.parse_args().command

if command == "check":
    found = [
        f"{code}: {fault}" for code, path in catalogue_paths().items() for fault in faults(read(path), wanted(code))
    ]
    sys.exit("\n".join([*found, f"{len(found)} to mend in league/site/locale."]) if found else 0)
if command == "update":
    for code, path in catalogue_paths().items():
        update(path, wanted(code))
compile_all()
