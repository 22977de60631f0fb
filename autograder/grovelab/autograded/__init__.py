"""The autograded notebook: the released one, with a student's work and our feedback in it."""
