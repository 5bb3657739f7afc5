"""Search (parse, match, rescore, collect), and suggestions, snippets and browsing around it."""
