from networks import *
