"""Frictionless Table Schema: read one into column types and constraints, and write what a table shows as one."""

from cellmend.tableschema.constraints import SchemaConstraints
from cellmend.tableschema.description import describe_table
from cellmend.tableschema.schema import GivenSchema, Schema
from cellmend.tableschema.typed import TypedColumn

__all__ = ["GivenSchema", "Schema", "SchemaConstraints", "TypedColumn", "describe_table"]
