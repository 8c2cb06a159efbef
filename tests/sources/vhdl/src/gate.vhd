library ieee;
use ieee.std_logic_1164.all;

--! A gate.
entity gate is
    generic (width : integer := 8);  --! Its width.
    port (
        a : in std_logic;  --! One input.
        q : out std_logic  --! The output.
    );
end entity;

--! How it works.
architecture plain of gate is
    signal held : std_logic;  --! The last input.
    constant delay : integer := 2;  --! In cycles.
begin
    --! Copies.
    copy : process (a)
    begin
        q <= a;
    end process;
end architecture;
