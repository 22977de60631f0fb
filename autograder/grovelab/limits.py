"""Every limit on a submission. docs/submissions.md lists them."""

MB = 2**20

# What `nbgrader collect` copies. It counts what grading passes over, such as a virtual environment.
COLLECTED_DEPTH = 50
COLLECTED_ENTRIES = 50_000

# What is handed in
SUBMISSION_BYTES = 100 * MB
SUBMISSION_ENTRIES = 5000
CODE_FILES = 200
NOTEBOOK_CELLS = 5000
CODE_CHARACTERS = 1_000_000
STATEMENTS = 10_000
# Roughly the characters parsed, over all of a submission's files.
READING_STEPS = 3_000_000

# The statements outside functions: one of them in the first run, and all of them together.
STATEMENT_SECONDS = 0.1
TOP_LEVEL_SECONDS = 30.0

# One run of one task. Processor time is as on the standard machine of sandbox/pace.py, and
# waiting counts only while the code sleeps, so neither a slow nor a busy machine moves a mark.
CPU_SECONDS = 3.0
SLEEP_SECONDS = 5.0
MEMORY_BYTES = 512 * MB
THREADS = 32
SCRATCH_BYTES = 8 * MB
SCRATCH_FILES = 64
RESULT_BYTES = 4 * MB
# Once a call has been stopped, each of the others gets a statement's time, until so many are.
STOPPED_CALLS = 4
# Past these the machine or the graders are at fault, not the student.
WALL_SECONDS = 300.0
GRADER_SECONDS = 30.0

# One returned value
RESULT_ITEMS = 100_000
RESULT_DEPTH = 100

# The search for files that a written answer names: of each cell, and of the likely names
CITING_CHARACTERS = 100_000
CITED_FILES = 100

# Shown from one cell's saved output
OUTPUT_CHARACTERS = 20_000

# What our pages draw. Anything longer is shown whole, as plain text.
MARKDOWN_CHARACTERS = 200_000
FORMULA_CHARACTERS = 2000
COLOURED_CHARACTERS = 10_000
