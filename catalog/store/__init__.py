"""What cannot be made again, and where is it kept?"""
