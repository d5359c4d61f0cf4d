from suture.cli.main import main

main()
