"""`grovelab feedback`: the page that each student gets."""
