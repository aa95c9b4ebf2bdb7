// SPDX-License-Identifier: MIT
pragma solidity >=0.8.29 <0.9.0;
pragma abicoder v2;

type Price is uint128;
using {add as +, negate as -} for Price global;
uint256 constant LIMIT = 1_000 * 1e-3 ether + .5 gwei;
error Late(uint256 by);
event Noted(address indexed from, string) anonymous;
struct error { uint8 from; function(uint) external returns (bool) check; }

function add(Price a, Price b) pure returns (Price) { return Price.wrap(Price.unwrap(a) + Price.unwrap(b)); }
function negate(Price a) pure returns (Price) { return a; }

function twice(uint n) pure returns (uint) { return 2 * n; }

library Orders {
    enum Side { Buy, Sell }
    struct Order { address payable maker; uint[2][] amounts; Side side; }
    function size(Order storage self) public view returns (uint) { return self.amounts.length; }
}

interface IPool {
    function swap(bytes calldata data, uint[] memory) external payable returns (uint out, bool);
    function fee() external view returns (uint24);
}

abstract contract Base {
    constructor(uint, string memory) {}
    modifier guarded virtual;
    function fee() external view virtual returns (uint24);
}

contract Child { constructor() payable {} }

contract Pool is Base(1, "{"), IPool layout at 0x10 + 2 {
    using Orders for Orders.Order;
    using Orders for *;

    mapping(address owner => mapping(uint id => Orders.Order[] orders)) internal book;
    uint24 public override(Base, IPool) fee = 30;
    bool transient locked;
    uint transient;
    uint public layout;
    uint public at;
    address private immutable global = msg.sender;
    function(uint) external view returns (bool) public hook;
    function() internal private step;
    bytes constant MAGIC = hex"00ff" hex'aa';
    string public greeting = unicode"héllo } // /*";

    modifier guarded override { _; }
    modifier between(uint low, uint high) { require(low < high, 'it\'s'); _; }

    receive() external payable {}
    fallback(bytes calldata input) external returns (bytes memory) { return input[4:]; }

    function swap(bytes calldata data, uint[] memory)
        external
        payable
        guarded
        between(1, twice({n: 2}))
        returns (uint out, bool)
    {
        (uint from, , bytes memory revert) = abi.decode(data[:64], (uint, uint[], bytes));
        Orders.Order[] storage orders = book[msg.sender][from];
        mapping(uint => Orders.Order[]) storage mine = book[address(0)];
        function(Price) pure returns (Price) f = negate;
        (out, ) = (revert.length ** 2 ** 3, [1, 2][0]);
        unchecked { for (;;) { if (out-- > type(uint8).max) continue; else break; } }
        do { delete mine[out]; } while (orders.length > 0 ? false : true);
        try this.swap{value: 1 wei, gas: 2}(data, new uint[](3)) returns (uint got, bool) { out = got; }
        catch Error(string memory why) { emit Noted(payable(msg.sender), why); }
        catch { f(Price.wrap(1)); }
        try new Child{salt: bytes32(0)}() {} catch (bytes memory) {}
        assembly ("memory-safe") {
            function event(a, b) -> c, d { c := a if b { leave } }
            let contract, x := event(fee.slot, data.offset)
            for { let i } lt(i, 2) { i := add(i, 1) } { switch byte(i, x) case 0 { continue } default { break } }
            contract, x := event(true, "a")
            tstore(0, address())
            return(0, 0)
        }
    }

    function late(function(uint) external callback) private { callback(1); revert Late({by: 1}); }
}
