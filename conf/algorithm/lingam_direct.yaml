target: lingam:DirectLiNGAM
label: lingam.DirectLiNGAM
