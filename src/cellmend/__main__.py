from cellmend.cli import main

raise SystemExit(main())
