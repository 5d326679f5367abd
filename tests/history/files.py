"""Files as the other programs write them."""

import sqlite3
from contextlib import closing

HEADER = "Date;Time;Sci_Name;Com_Name;Confidence;Lat;Lon;Cutoff;Week;Sens;Overlap"


def bird_db(rows):
    lines = (f"{time.replace(' ', ';')};{name};Mésange bleue;0.85;52.5;13.4;0.7;18;1.25;0.0" for time, name in rows)
    return "\n".join([HEADER, *lines, ""])


def database(path, **tables):
    """Each table is its columns and its rows."""
    with closing(sqlite3.connect(path)) as opened, opened:
        for name, (columns, rows) in tables.items():
            opened.execute(f"CREATE TABLE {name} ({columns})")
            opened.executemany(f"INSERT INTO {name} VALUES ({','.join('?' * (columns.count(',') + 1))})", rows)
    return path


def birds_db(path, rows):
    columns = "Date DATE, Time TIME, Sci_Name VARCHAR(100), Com_Name VARCHAR(100), Confidence FLOAT, File_Name"
    return database(
        path, detections=(columns, ((*time.split(), name, "Blaumeise", 0.85, "a.mp3") for time, name in rows))
    )
