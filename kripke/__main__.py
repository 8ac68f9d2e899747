from kripke.cli import main

main()
