"""Runs the unittest cases of one file: run_unittest.py FILE [CASE...].

ParaView's interpreters do not take `-m unittest`. The file may import from its own directory and
from tests/python.
"""

import sys
import unittest
from pathlib import Path

script = Path(sys.argv[1]).resolve()
sys.path[:0] = [str(script.parent), str(Path(__file__).resolve().parent / "python")]
arguments = [script.name, *sys.argv[2:]]
result = unittest.main(module=script.stem, argv=arguments, exit=False, verbosity=2).result
sys.exit(0 if result.wasSuccessful() and (result.testsRun or result.skipped) else 1)
