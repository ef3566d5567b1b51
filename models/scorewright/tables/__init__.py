"""Tables as people save them: finding the rows, typing the cells, and writing them back."""
