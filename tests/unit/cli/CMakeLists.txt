weft_unit_test(notation weft_analysis weft_table)
weft_unit_test(outline weft_launch)
