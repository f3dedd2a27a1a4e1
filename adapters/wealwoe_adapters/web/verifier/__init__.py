"""A static site that audits a log in the browser, with the engine itself under Pyodide."""
