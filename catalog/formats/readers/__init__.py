"""One reader per import format. To add one, write `read(file)` and list it in `detection`."""
