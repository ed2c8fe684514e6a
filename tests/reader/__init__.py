"""What a reader of the report sees, from cases whose truth is known by construction.

These tests use only the public interface and the files that it writes. `cases` builds the tables
and models, `page` holds all knowledge of the markup, and `wording` matches sentences loosely.
Expected values come from the construction, a closed form or another library.
"""
