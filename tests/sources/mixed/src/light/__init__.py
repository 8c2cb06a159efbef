## @package light
