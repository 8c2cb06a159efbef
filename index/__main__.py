from doxygen_to_sqlite.cli import run

if __name__ == "__main__":
    run()
