"""`bayesbench diagnose`: which protocol do a table's numbers fit?"""
