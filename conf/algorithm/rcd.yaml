target: lingam:RCD
label: RCD
needs_more_rows: true
