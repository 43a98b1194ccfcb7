"""Results for people and programs: rewritten text, HTML, the terminal view and JSON."""
