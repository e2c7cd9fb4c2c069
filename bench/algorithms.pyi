from algorithms import *
