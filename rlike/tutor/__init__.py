"""Questions and their grading.

    library = load_library()                            # banks/: TOML files to templates
    with Tutor() as tutor:                              # engine.py
        question = tutor.build(library.templates["handout-odds-ratio"], seed=1)
        grade = tutor.grade(question, "0.962")

A `Template` is what a bank says, and a `Question` is one draw of it: plain data, which any front
end can show or export. All R code runs in the `Sandbox`, a separate process.
"""
