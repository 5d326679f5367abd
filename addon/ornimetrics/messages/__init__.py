"""What passes between the core and the senses. Everything here is immutable, and can cross a process boundary.

Times are seconds since the epoch, UTC; in a file they are seconds from its start. Boxes and points are fractions of
the frame. Species are scientific names, as `taxonomy` resolves them.
"""
