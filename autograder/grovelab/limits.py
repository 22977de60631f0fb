"""Every limit on a submission. docs/submissions.md lists them."""

MB = 2**20

# What is handed in
SUBMISSION_BYTES = 100 * MB
SUBMISSION_ENTRIES = 5000
CODE_FILES = 200
NOTEBOOK_CELLS = 5000
CODE_CHARACTERS = 1_000_000
STATEMENTS = 10_000
# Roughly characters parsed plus names followed, over all of a submission's files.
READING_STEPS = 3_000_000

# One task's run. Waiting counts only while the code sleeps, so a busy machine moves no mark.
CPU_SECONDS = 3.0
SLEEP_SECONDS = 5.0
MEMORY_BYTES = 512 * MB
THREADS = 32
SCRATCH_BYTES = 8 * MB
SCRATCH_FILES = 64
# Past this the machine is at fault, not the student.
WALL_SECONDS = 300.0
# The graders' own processor time on one submission. Past this they are at fault.
GRADER_SECONDS = 30.0

# One result
RESULT_BYTES = 4 * MB
RESULT_ITEMS = 100_000
RESULT_DEPTH = 100

# Shown from one cell's saved output
OUTPUT_CHARACTERS = 20_000
