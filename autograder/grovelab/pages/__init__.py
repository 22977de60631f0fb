"""`grovelab report`: what a class made of an assignment, as a page and as a spreadsheet."""
