"""A task process's thread for long computations, which yield the CPU to the clock and to moves.

The process's own thread keeps its priority, since a transaction that waited for the CPU would hold up every table.
"""

import os
from concurrent.futures import ThreadPoolExecutor

# Linux lowers this thread alone. Other systems lower the whole process.
thread = ThreadPoolExecutor(1, "thinking", initializer=os.nice, initargs=(10,))
