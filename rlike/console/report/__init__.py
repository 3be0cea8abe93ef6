"""Scripts and R Markdown files as reports: read (`document`), run (`knitting`), drawn (`page`)."""


def is_markdown(file: str) -> bool:
    return file.lower().endswith((".rmd", ".qmd"))
