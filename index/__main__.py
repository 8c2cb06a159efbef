from index.cli import main

if __name__ == "__main__":
    main(prog_name="doxygen-to-sqlite")
