"""The web app: the operations as pages and forms, for an organiser and for members."""
