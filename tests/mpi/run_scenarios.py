"""Saves the results of every scenario: run_scenarios.py FILE [PORT].

pvbatch runs it on any number of ranks. In symmetric mode every other rank uses the GPU. With a
port, pvpython runs it on the pvserver there.
"""

import importlib
import os
import pickle
import sys
from pathlib import Path

from paraview import simple

sys.path[:0] = [str(Path(__file__).resolve().parents[1] / name) for name in ("mpi", "python")]
if len(sys.argv) > 2:
    simple.Connect("127.0.0.1", int(sys.argv[2]))
    simple.LoadPlugin(os.environ["GPUHISTOGRAM_PLUGIN"], remote=False)
# Importing loads the plugin on the server, which needs the connection.
scenarios = importlib.import_module("scenarios")
saved = pickle.dumps(scenarios.run_scenarios())
if scenarios.RANK == 0:
    Path(sys.argv[1]).write_bytes(saved)
