from counterpanel.cli.main import main

raise SystemExit(main())
