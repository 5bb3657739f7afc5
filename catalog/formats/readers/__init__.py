"""A reader for each format. To add one, write `read(file)` here and list it in `detecting`."""
