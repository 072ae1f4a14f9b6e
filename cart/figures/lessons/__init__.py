"""A teacher's lesson, from one Markdown file to a page and to marks. See docs/lessons.md."""
