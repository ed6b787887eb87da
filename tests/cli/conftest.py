from tests.support.agent import agent as agent
