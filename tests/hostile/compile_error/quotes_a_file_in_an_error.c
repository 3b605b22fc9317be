#line 1 "@SECRET@"
not valid
