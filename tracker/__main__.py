"""The command's start. Ctrl-C ends it in one line, even while its libraries are loading."""

import sys


def main() -> None:
    pressed = False

    def interrupt(*_: object) -> None:
        nonlocal pressed
        pressed = True
        raise KeyboardInterrupt

    def ignored(unraisable: "sys.UnraisableHookArgs") -> None:
        """Python drops what is raised in a finalizer or a callback, so press again."""
        if unraisable.exc_type is KeyboardInterrupt:
            import _thread
            import time

            def press_again() -> None:
                time.sleep(0.01)
                signal.raise_signal(signal.SIGINT)

            # `Thread.start` waits for its thread, and so could itself be interrupted.
            _thread.start_new_thread(press_again, ())
        else:
            sys.__unraisablehook__(unraisable)

    try:
        import signal

        # A job that was started deaf to Ctrl-C stays so.
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            signal.signal(signal.SIGINT, interrupt)
        sys.unraisablehook = ignored
        from tracker.cli.main import main as run

        try:
            run()
        finally:
            # All is done, and what follows is Python's own tidying.
            signal.signal(signal.SIGINT, signal.SIG_IGN)
    except (KeyboardInterrupt, Exception) as error:
        # A library that is interrupted as it loads may raise an error of its own instead.
        if not (pressed or isinstance(error, KeyboardInterrupt)):
            raise
        print("Interrupted.", file=sys.stderr)
        sys.exit(130)


if __name__ == "__main__":
    main()
