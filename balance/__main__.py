"""Lets `python -m balance` run the command line."""

if __name__ == "__main__":
    try:
        from balance.cli import main
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    main()
