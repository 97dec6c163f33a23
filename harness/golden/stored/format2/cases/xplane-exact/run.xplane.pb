
O	/host:CPUpythonÐ"áÆ[¡" @"relu* 	*	flops"host