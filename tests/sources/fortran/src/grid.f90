!> Cells on a grid.
module grid
  implicit none
  !> Cells along one side.
  integer, parameter :: side = 8
  !> A place.
  type :: point
    real :: x !< Across.
    real :: y !< Down.
  end type point
  !> A place with a value.
  type, extends(point) :: cell
    real :: heat !< Temperature.
    type(point) :: corner !< Lower left.
  end type cell
contains
  !> Warms one cell.
  subroutine warm(one, amount)
    type(cell), intent(inout) :: one
    real, intent(in) :: amount
    one%heat = one%heat + amount
  end subroutine warm
end module grid
