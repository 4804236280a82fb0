from translations.catalogues import compile_all

compile_all()  # While the tests are collected, because Django keeps the first catalogue that it loads.
