## @package light.room
#  Rooms with lamps.


## A room.
class Room:
    ## How many lamps.
    lamps: int | None

    ## Turns them off.
    def darken(self):
        pass


## A long room.
class Hall(Room):
    pass
