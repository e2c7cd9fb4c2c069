target: lingam:BottomUpParceLiNGAM
label: ParceLiNGAM
needs_more_rows: true
