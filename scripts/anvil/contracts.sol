// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

// For local chains only: anyone may mint and administer. The code is placed at an address without a constructor.

contract Token {
    uint8 public constant decimals = 6;
    uint256 public totalSupply;
    mapping(address => uint256) public balanceOf;
    mapping(address => mapping(address => uint256)) public allowance;

    event Transfer(address indexed from, address indexed to, uint256 value);
    event Approval(address indexed owner, address indexed spender, uint256 value);

    function transfer(address to, uint256 value) external returns (bool) {
        return move(msg.sender, to, value);
    }

    function transferFrom(address from, address to, uint256 value) external returns (bool) {
        allowance[from][msg.sender] -= value;
        return move(from, to, value);
    }

    function approve(address spender, uint256 value) external returns (bool) {
        allowance[msg.sender][spender] = value;
        emit Approval(msg.sender, spender, value);
        return true;
    }

    /// Several transfers in one transaction.
    function transferEach(address to, uint256[] calldata values) external {
        for (uint256 i = 0; i < values.length; i++) move(msg.sender, to, values[i]);
    }

    function mint(address to, uint256 value) external {
        totalSupply += value;
        balanceOf[to] += value;
        emit Transfer(address(0), to, value);
    }

    function burn(uint256 value) external {
        balanceOf[msg.sender] -= value;
        totalSupply -= value;
        emit Transfer(msg.sender, address(0), value);
    }

    function move(address from, address to, uint256 value) private returns (bool) {
        balanceOf[from] -= value;
        balanceOf[to] += value;
        emit Transfer(from, to, value);
        return true;
    }
}

/// Implements the interface that examples/vlburn/contract.ts assumes. It does not deduplicate, on purpose:
/// given the tokens, it burns again for an arrival that is submitted twice.
contract VLBurnStandIn {
    mapping(address => bool) public isObserver;
    mapping(address => bool) public isPaused;

    event Burned(address token, address from, uint256 amount, bytes32 txHash, uint256 logIndex, uint256 postBurnId);

    function setObserver(address account, bool allowed) external {
        isObserver[account] = allowed;
    }

    function setPaused(address token, bool paused) external {
        isPaused[token] = paused;
    }

    function submitArrival(
        address token,
        address from,
        uint256 amount,
        bytes32 txHash,
        uint256 logIndex,
        uint256 postBurnId
    ) external {
        require(isObserver[msg.sender], "not an observer");
        require(!isPaused[token], "token is paused");
        Token(token).burn(amount);
        emit Burned(token, from, amount, txHash, logIndex, postBurnId);
    }
}
