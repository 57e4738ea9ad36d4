"""The pieces of CCFOLIA and Udonarium."""
