from balance.sheets.read.annotations import annotated_cells as annotated_cells
from balance.sheets.read.annotations import annotation_columns as annotation_columns
from balance.sheets.read.annotations import without_annotations as without_annotations
